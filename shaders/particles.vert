// A square that faces the camera.
in vec2 a_position;
in vec4 i_data0; // position and size
in vec4 i_data1; // colour

uniform mat4 u_view;
uniform mat4 u_proj;

out vec2 v_corner;
out vec3 v_color;

void main() {
	v_corner = a_position;
	v_color = i_data1.rgb;
	gl_Position = u_proj * (u_view * vec4(i_data0.xyz, 1.0) + vec4(a_position * i_data0.w, 0.0, 0.0));
}
