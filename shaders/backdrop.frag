in vec2 v_uv;

out vec4 o_color;

void main() {
	float glow = 1.0 - smoothstep(0.0, 0.85, distance(v_uv, vec2(0.5, 0.55)));
	o_color = vec4(mix(vec3(0.05, 0.055, 0.09), vec3(0.17, 0.2, 0.31), glow), 1.0);
}
