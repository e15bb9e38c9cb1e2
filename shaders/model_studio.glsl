// Studio lights that move with the camera, so that any model is lit from any side.
// It stands in for model_light.glsl, and works in view space.
const vec3 TO_KEY = normalize(vec3(-0.45, 0.7, -0.6));
const vec3 TO_FILL = normalize(vec3(0.8, -0.1, -0.45));

vec3 lit(Surface s, vec3 smooth_normal) {
	vec3 light = mix(vec3(0.05, 0.045, 0.05), vec3(0.15, 0.17, 0.21), 0.5 + 0.5 * s.normal.y);
	float key = max(dot(s.normal, TO_KEY), 0.0);
	light += vec3(0.86, 0.82, 0.76) * key + vec3(0.15, 0.18, 0.23) * max(dot(s.normal, TO_FILL), 0.0);
	float gloss = pow(max(dot(s.normal, normalize(TO_KEY + s.to_eye)), 0.0), 96.0) * key;
	float rim = pow(1.0 - min(abs(dot(s.normal, s.to_eye)), 1.0), 4.0);
	return s.color.rgb * light + 0.35 * gloss + vec3(0.05, 0.07, 0.11) * rim;
}
