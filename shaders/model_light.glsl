// Lights a Surface by glTF's metallic-roughness model. It follows model_surface.glsl.
uniform sampler2D s_meshSheet;
uniform sampler2DShadow s_meshShadow;
// A panorama whose levels 0 to 4 are blurred for roughness 0 to 1. The last is also what diffuses.
uniform sampler2D s_meshEnvironment;

// What the surface sends to the eye of a unit of light from one direction.
vec3 reflected(Surface s, vec3 to_light) {
	vec3 half_way = direction(to_light + s.to_eye);
	float nl = clamp(dot(s.normal, to_light), 0.0, 1.0), nv = clamp(dot(s.normal, s.to_eye), 0.0, 1.0);
	float nh = clamp(dot(s.normal, half_way), 0.0, 1.0);
	float a2 = pow(s.roughness, 4.0);
	float spread = nh * nh * (a2 - 1.0) + 1.0;
	float shading = nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2));
	float gloss = a2 / (PI * spread * spread) * 0.5 / max(shading, 1e-6);
	float grazing = pow(1.0 - clamp(dot(s.to_eye, half_way), 0.0, 1.0), 5.0);
	vec3 coat = mix(s.specular, vec3(1.0), grazing);
	vec3 non_metal = s.color.rgb / PI * (1.0 - max(coat.r, max(coat.g, coat.b))) + coat * gloss;
	return nl * mix(non_metal, mix(s.color.rgb, vec3(1.0), grazing) * gloss, s.metallic);
}

// Filters one of the shadow map's two squares, at a point from -1 to 1.
float shadow_square(vec3 at, float square) {
	vec2 texel = 1.0 / vec2(textureSize(s_meshShadow, 0));
	vec2 uv = clamp(0.5 + 0.5 * at.xy, 2.0 * texel.y, 1.0 - 2.0 * texel.y);
	uv.x = 0.5 * (uv.x + square);
	float light = 0.0, depth = min(0.5 + 0.5 * at.z, 1.0);
	for (int i = 0; i < 9; i++) light += textureLod(s_meshShadow, vec3(uv + texel * vec2(i % 3 - 1, i / 3 - 1), depth), 0.0);
	return light / 9.0;
}

// The share of the sun that arrives. The point is lifted off its surface, which would else shade itself.
float sunlit(vec3 normal) {
	if (SHADOW_TEXEL == 0.0) return 1.0;
	vec3 at = (TO_SHADOW * vec4(v_position, 1.0)).xyz, lift = mat3(TO_SHADOW) * (SHADOW_TEXEL * (2.0 * normal + TO_SUN));
	if (max(abs(at.x), abs(at.y)) > 1.0) return 1.0;
	float light = 0.0, sharpness = 0.0;
	if (TO_SHARP.z > 0.0) {
		vec3 sharp = vec3(TO_SHARP.xy + TO_SHARP.z * at.xy + lift.xy, at.z + lift.z / TO_SHARP.z);
		sharpness = 1.0 - smoothstep(0.9, 0.99, max(abs(sharp.x), abs(sharp.y)));
		if (sharpness > 0.0) light = sharpness * shadow_square(sharp, 1.0);
	}
	if (sharpness < 1.0) light += (1.0 - sharpness) * shadow_square(at + lift, 0.0);
	return mix(light, 1.0, smoothstep(0.85, 1.0, length(v_position) / SHADOW_DISTANCE));
}

// A light is three texels: place and 1/range, colour and cone offset, axis times cone scale and whether it is a sun.
vec3 from_light(Surface s, int i) {
	vec4 place = listed(s_meshSheet, i), color = listed(s_meshSheet, i + 1), axis = listed(s_meshSheet, i + 2);
	if (axis.w > 0.0) return color.rgb * reflected(s, -axis.xyz);
	vec3 offset = place.xyz - v_position, to_light = direction(offset);
	float squared = max(dot(offset, offset), 1e-12), reach = squared * place.w * place.w;
	float cone = clamp(color.w - dot(axis.xyz, to_light), 0.0, 1.0);
	return color.rgb * cone * cone * clamp(1.0 - reach * reach, 0.0, 1.0) / squared * reflected(s, to_light);
}

vec3 from_environment(Surface s) {
	// Karis's fit of how much of a mirrored lobe returns, as a scale and a bias of the reflectance.
	vec4 fit = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
	float grazing = min(fit.x * fit.x, exp2(-9.28 * max(dot(s.normal, s.to_eye), 0.0))) * fit.x + fit.y;
	vec2 lobe = vec2(-1.04, 1.04) * grazing + fit.zw;
	vec3 coat = s.specular * lobe.x + lobe.y;
	// What that leaves out of a rough metal comes back after further bounces.
	vec3 metal = (s.color.rgb * lobe.x + lobe.y) * (1.0 + s.color.rgb * (1.0 / (lobe.x + lobe.y) - 1.0));
	vec3 mirrored = direction(mix(reflect(-s.to_eye, s.normal), s.normal, pow(s.roughness, 4.0)));
	return textureLod(s_meshEnvironment, panorama(mirrored), 4.0 * s.roughness).rgb * mix(coat, metal, s.metallic)
		+ textureLod(s_meshEnvironment, panorama(s.normal), 4.0).rgb * s.color.rgb * (1.0 - coat) * (1.0 - s.metallic);
}

vec3 lit(Surface s, vec3 smooth_normal) {
	s.metallic = clamp(s.metallic, 0.0, 1.0);
	s.roughness = clamp(s.roughness, 0.045, 1.0);
	vec3 light = s.emissive + SUN_COLOR * reflected(s, TO_SUN) * sunlit(smooth_normal);
	for (int i = 0; i < LIGHT_COUNT; i++) light += from_light(s, FIRST_LIGHT + 3 * i);
	if (AMBIENT > 0.0) light += AMBIENT * s.occlusion * from_environment(s);
	return exposed(light);
}
