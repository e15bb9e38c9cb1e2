// Unbounded, linear light. Alpha is how strongly the surface glows.
in vec3 v_position;
in vec3 v_normal;
in vec4 v_color;

uniform mat4 u_invView;

out vec4 o_color;

void main() {
	vec3 normal = normalize(v_normal);
	vec3 mirrored = reflect(normalize(v_position - u_invView[3].xyz), normal);
	vec3 lamps = vec3(2.5, 0.35, 0.9) * pow(max(dot(mirrored, normalize(vec3(-0.8, 0.6, 0.0))), 0.0), 5.0)
		+ vec3(0.15, 1.1, 2.5) * pow(max(dot(mirrored, normalize(vec3(0.8, -0.4, -0.1))), 0.0), 5.0)
		+ vec3(30.0, 24.0, 18.0) * pow(max(dot(mirrored, normalize(vec3(0.3, 0.7, -0.6))), 0.0), 200.0);
	o_color = vec4(v_color.rgb * mix(0.03 + lamps, vec3(v_color.a), min(v_color.a, 1.0)), 1.0);
}
