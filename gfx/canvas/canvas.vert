in vec3 a_position; // pixels, and a depth
in vec2 a_texcoord0;
in vec4 a_color0;
in vec4 a_texcoord1;
uniform vec4 u_viewTexel;
out vec2 v_uv;
out vec4 v_color;
flat out vec4 v_paint;

void main() {
	v_uv = a_texcoord0;
	v_color = vec4(a_color0.rgb * a_color0.a, a_color0.a);
	v_paint = a_texcoord1;
	gl_Position = vec4(a_position.xy * u_viewTexel.xy * vec2(2.0, -2.0) + vec2(-1.0, 1.0), a_position.z, 1.0);
}
