// Covers the view, behind all else. It follows model.glsl.
in vec3 a_position;
out vec3 v_direction;

void main() {
	// Without its depth row, the matrix takes a direction to the screen.
	mat3 to_screen = mat3(TO_CLIP[0].xyw, TO_CLIP[1].xyw, TO_CLIP[2].xyw);
	v_direction = IS_ORTHOGRAPHIC ? -BACKWARDS : inverse(to_screen) * vec3(a_position.xy, 1.0);
	gl_Position = vec4(a_position.xy, 1.0, 1.0);
}
