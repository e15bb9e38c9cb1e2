in vec3 a_position;
in vec3 a_normal;
in vec4 i_data0; // the centre of the column's top, and its radius
in vec4 i_data1; // colour

uniform mat4 u_viewProj;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_color;

void main() {
	v_position = i_data0.xyz + a_position * i_data0.w;
	v_normal = a_normal;
	// Less light reaches the gaps between the columns.
	v_color = vec4(i_data1.rgb * (1.0 + 0.25 * a_position.y), 1.0);
	gl_Position = u_viewProj * vec4(v_position, 1.0);
}
