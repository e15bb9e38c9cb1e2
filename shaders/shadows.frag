in vec3 v_position;
in vec3 v_normal;
in vec4 v_color;

uniform sampler2DShadow s_shadow;
uniform mat4 u_lightViewProj;
uniform vec3 u_toLight;
uniform mat4 u_invView;

out vec4 o_color;

// The share of the light that arrives, averaged over 4x4 filtered comparisons.
float sunlit(vec3 normal) {
	// Stepping off the surface keeps it from shadowing itself.
	vec3 place = 0.5 + 0.5 * (u_lightViewProj * vec4(v_position + 0.06 * normal, 1.0)).xyz;
	if (any(greaterThan(abs(place - 0.5), vec3(0.5)))) return 1.0; // outside the map
	vec2 texel = 1.0 / vec2(textureSize(s_shadow, 0));
	float sum = 0.0;
	for (float y = -1.5; y < 2.0; y++) {
		for (float x = -1.5; x < 2.0; x++) {
			sum += texture(s_shadow, place + vec3(vec2(x, y) * texel, -0.001));
		}
	}
	return sum / 16.0;
}

void main() {
	vec3 normal = normalize(v_normal);
	vec3 halfway = normalize(u_toLight + normalize(u_invView[3].xyz - v_position));

	vec3 sky = mix(vec3(0.3, 0.2, 0.15), vec3(0.16, 0.22, 0.42), 0.5 + 0.5 * normal.y);
	vec3 sun = vec3(2.6, 2.05, 1.45) * max(dot(normal, u_toLight), 0.0) * sunlit(normal);
	vec3 color = v_color.rgb * (sky + sun) + 0.6 * sun * pow(max(dot(normal, halfway), 0.0), 90.0);
	color = mix(vec3(0.01, 0.012, 0.03), color, exp(-pow(length(v_position.xz) / 6.5, 3.0))); // a pool of light
	o_color = vec4(pow(1.0 - exp(-color), vec3(1.0 / 2.2)), 1.0);
}
