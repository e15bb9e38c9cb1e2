in vec3 v_local;

uniform mat4 u_modelView;
uniform vec4 u_color;

out vec4 o_color;

void main() {
	// Pointing away from a slightly smaller cube, the normal makes the edges look rounded.
	vec3 normal = normalize(mat3(u_modelView) * (v_local - clamp(v_local, -0.88, 0.88)));
	vec3 position = (u_modelView * vec4(v_local, 1.0)).xyz;

	vec3 to_light = normalize(vec3(-0.5, 0.75, -0.45));
	vec3 halfway = normalize(to_light - normalize(position));
	vec3 light = vec3(0.05, 0.06, 0.12) + vec3(1.0, 0.93, 0.82) * max(dot(normal, to_light), 0.0);
	vec3 color = u_color.rgb * light + 0.5 * pow(max(dot(normal, halfway), 0.0), 40.0);

	float haze = smoothstep(14.0, 46.0, position.z);
	o_color = vec4(mix(pow(color, vec3(1.0 / 2.2)), vec3(0.07, 0.08, 0.13), haze), 1.0);
}
