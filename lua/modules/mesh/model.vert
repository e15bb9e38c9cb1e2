in vec3 a_position;
in vec3 a_normal;
in vec4 a_color0;
in vec2 a_texcoord0;

uniform mat4 u_modelView;
uniform mat4 u_modelViewProj;
// The material's colour, in linear light.
uniform vec4 u_meshColor;
// x: the normals are packed into 0..1; y: there are vertex colours; z: those are sRGB.
uniform vec4 u_meshVertices;

out vec3 v_position;
out vec3 v_normal;
out vec4 v_color;
out vec2 v_uv;

vec3 to_linear(vec3 color) {
	return mix(color / 12.92, pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

void main() {
	// Cofactors turn normals rightly under any scale. Their sign is left to the fragment shader.
	mat3 turn = mat3(u_modelView);
	vec3 sizes = abs(turn[0]) + abs(turn[1]) + abs(turn[2]);
	turn /= max(sizes.x + sizes.y + sizes.z, 1e-30);
	vec3 normal = mix(a_normal, 2.0 * a_normal - 1.0, u_meshVertices.x);
	normal = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1])) * normal;
	v_normal = normal / max(length(normal), 1e-30);

	vec4 color = vec4(mix(a_color0.rgb, to_linear(a_color0.rgb), u_meshVertices.z), a_color0.a);
	v_color = u_meshColor * mix(vec4(1.0), color, u_meshVertices.y);
	v_uv = a_texcoord0;
	v_position = (u_modelView * vec4(a_position, 1.0)).xyz;
	gl_Position = u_modelViewProj * vec4(a_position, 1.0);
}
