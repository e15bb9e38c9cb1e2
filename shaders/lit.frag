// Glossy paint under a warm key light and a cool sky. Alpha above 1 makes the colour glow.
in vec3 v_position;
in vec3 v_normal;
in vec4 v_color;

uniform mat4 u_invView;

out vec4 o_color;

const vec3 TO_LIGHT = normalize(vec3(-0.55, 0.75, -0.4));
const vec3 HAZE = vec3(0.07, 0.08, 0.13);

void main() {
	vec3 to_eye = u_invView[3].xyz - v_position;
	float haze = smoothstep(1.2, 2.6, length(to_eye) / length(u_invView[3].xyz));
	to_eye = normalize(to_eye);
	vec3 normal = normalize(v_normal);

	vec3 light = mix(vec3(0.05, 0.03, 0.04), vec3(0.14, 0.18, 0.3), 0.5 + 0.5 * normal.y);
	light += vec3(1.5, 1.35, 1.15) * max(dot(normal, TO_LIGHT), 0.0);
	float gloss = pow(max(dot(normal, normalize(TO_LIGHT + to_eye)), 0.0), 90.0);
	float rim = pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 4.0);

	vec3 color = v_color.rgb * (light + v_color.a - 1.0) + 1.5 * gloss + vec3(0.12, 0.18, 0.32) * rim;
	o_color = vec4(mix(pow(1.0 - exp(-color), vec3(1.0 / 2.2)), HAZE, haze), 1.0);
}
