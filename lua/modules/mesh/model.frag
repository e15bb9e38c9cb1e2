// Studio lights that move with the camera, so that any model is lit from any side.
in vec3 v_position;
in vec3 v_normal;
in vec4 v_color;
in vec2 v_uv;

uniform sampler2D s_meshTexture;
// x, y: only alpha from x up to below y is drawn; z: alpha blends; w: the surface is lit.
uniform vec4 u_meshSurface;

out vec4 o_color;

const vec3 TO_KEY = normalize(vec3(-0.45, 0.7, -0.6));
const vec3 TO_FILL = normalize(vec3(0.8, -0.1, -0.45));

vec3 direction(vec3 v) {
	return v / max(length(v), 1e-30);
}

vec3 to_srgb(vec3 color) {
	color = clamp(color, 0.0, 1.0);
	return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

vec3 lit(vec3 color, vec3 normal, vec3 to_eye) {
	vec3 light = mix(vec3(0.05, 0.045, 0.05), vec3(0.15, 0.17, 0.21), 0.5 + 0.5 * normal.y);
	float key = max(dot(normal, TO_KEY), 0.0);
	light += vec3(0.86, 0.82, 0.76) * key + vec3(0.15, 0.18, 0.23) * max(dot(normal, TO_FILL), 0.0);
	float gloss = pow(max(dot(normal, normalize(TO_KEY + to_eye)), 0.0), 96.0) * key;
	float rim = pow(1.0 - min(abs(dot(normal, to_eye)), 1.0), 4.0);
	return color * light + 0.35 * gloss + vec3(0.05, 0.07, 0.11) * rim;
}

void main() {
	// Derivatives are undefined after a discard, so they come first.
	vec3 facet = cross(direction(dFdx(v_position)), direction(dFdy(v_position)));
	vec4 color = v_color * texture(s_meshTexture, v_uv);
	if (color.a < u_meshSurface.x || color.a >= u_meshSurface.y) discard;

	// Points and lines have no facet, and without normals they stay unlit.
	bool has_facet = length(facet) > 0.001;
	bool has_normal = length(v_normal) > 0.001;
	if (u_meshSurface.w > 0.0 && (has_facet || has_normal)) {
		// The side in view is lit, whichever way the file's normals and winding point.
		vec3 to_eye = direction(-v_position);
		vec3 front = has_facet ? faceforward(facet, facet, -to_eye) : to_eye;
		vec3 normal = normalize(has_normal ? v_normal : front);
		color.rgb = lit(color.rgb, dot(normal, front) < 0.0 ? -normal : normal, to_eye);
	}
	o_color = vec4(to_srgb(color.rgb), mix(1.0, color.a, u_meshSurface.z));
}
