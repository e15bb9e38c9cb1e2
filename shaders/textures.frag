in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;

uniform sampler2D s_tiles;
uniform samplerCube s_sky;
uniform mat4 u_invView;
uniform vec3 u_material;

out vec4 o_color;

const float FLOOR = -1.4;
const vec3 DARK = vec3(0.003, 0.004, 0.011);

vec3 tiles(vec2 uv, vec3 normal) {
	float sun = max(dot(normal, normalize(vec3(-0.6, 0.65, -0.45))), 0.0);
	return texture(s_tiles, uv).rgb * (vec3(0.12, 0.15, 0.24) + vec3(2.6, 2.3, 1.9) * sun);
}

// The floor is lit only near the middle.
float pool(vec2 place) {
	return exp(-pow(distance(place, vec2(0.0, -1.5)) / 3.0, 1.6));
}

void main() {
	vec3 normal = normalize(v_normal);
	vec3 ray = normalize(v_position - u_invView[3].xyz);

	// A mirrored ray ends in the sky or on the floor, where a tile is two units wide.
	vec3 bounce = reflect(ray, normal);
	vec2 hit = v_position.xz + bounce.xz * (v_position.y - FLOOR) / max(-bounce.y, 0.001);
	vec3 mirrored = mix(texture(s_sky, bounce).rgb, tiles(0.5 * hit, vec3(0.0, 1.0, 0.0)), pool(hit));

	// Any glaze becomes a mirror at a grazing angle.
	float mirror = mix(u_material.z, 1.0, pow(1.0 - abs(dot(ray, normal)), 5.0));
	vec3 paint = tiles(v_uv, normal);
	vec3 color = v_position.y < FLOOR + 0.01 ? mix(DARK, paint, pool(v_position.xz)) : mix(paint, mirrored, mirror);
	o_color = vec4(pow(1.0 - exp(-color), vec3(1.0 / 2.2)), 1.0);
}
