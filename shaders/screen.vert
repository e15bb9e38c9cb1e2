// A triangle that covers the view, behind everything else.
in vec2 a_position;

out vec2 v_uv;

void main() {
	v_uv = 0.5 + 0.5 * a_position;
	gl_Position = vec4(a_position, 1.0, 1.0);
}
