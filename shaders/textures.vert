in vec3 a_position;
in vec3 a_normal;
in vec2 a_texcoord0;

uniform mat4 u_model[1];
uniform mat4 u_viewProj;
uniform vec3 u_material; // repeats along u and v; how much it mirrors

out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;

void main() {
	v_position = (u_model[0] * vec4(a_position, 1.0)).xyz;
	v_normal = mat3(u_model[0]) * a_normal;
	v_uv = a_texcoord0 * u_material.xy;
	gl_Position = u_viewProj * vec4(v_position, 1.0);
}
