in vec2 v_corner;
in vec3 v_color;

out vec4 o_color;

void main() {
	o_color = vec4(v_color * (1.0 - smoothstep(0.0, 1.0, length(v_corner))), 1.0);
}
