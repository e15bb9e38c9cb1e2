// Vertices with their own colours, moved into place without turning.
in vec3 a_position;
in vec3 a_normal;
in vec3 a_color0;

uniform mat4 u_model[1];
uniform mat4 u_viewProj;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_color;

void main() {
	v_position = a_position + u_model[0][3].xyz;
	v_normal = a_normal;
	v_color = vec4(a_color0, 1.0);
	gl_Position = u_viewProj * vec4(v_position, 1.0);
}
