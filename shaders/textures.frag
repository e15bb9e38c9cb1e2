in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;

uniform sampler2D s_tiles;
uniform samplerCube s_sky;
uniform mat4 u_invView;
uniform vec3 u_material;

out vec4 o_color;

void main() {
	vec3 normal = normalize(v_normal);
	vec3 ray = normalize(v_position - u_invView[3].xyz);

	vec3 light = vec3(0.08, 0.1, 0.16) + vec3(1.5, 1.3, 1.05) * max(dot(normal, normalize(vec3(-0.6, 0.65, -0.45))), 0.0);
	vec3 paint = texture(s_tiles, v_uv).rgb * light;
	vec3 sky = texture(s_sky, reflect(ray, normal)).rgb;

	// Any glaze becomes a mirror at a grazing angle.
	float mirror = mix(u_material.z, 1.0, pow(1.0 - abs(dot(ray, normal)), 5.0));
	vec3 color = mix(paint, sky, mirror);
	o_color = vec4(pow(1.0 - exp(-color), vec3(1.0 / 2.2)), 1.0);
}
