// One colour for the whole shape.
in vec3 a_position;
in vec3 a_normal;

uniform mat4 u_model[1];
uniform mat4 u_viewProj;
uniform vec4 u_color;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_color;

void main() {
	v_position = (u_model[0] * vec4(a_position, 1.0)).xyz;
	v_normal = mat3(u_model[0]) * a_normal;
	v_color = u_color;
	gl_Position = u_viewProj * vec4(v_position, 1.0);
}
