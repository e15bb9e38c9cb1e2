// Colours here are sRGB, multiplied by their alpha. batch.go says what v_paint holds.
in vec2 v_uv;
in vec4 v_color;
flat in vec4 v_paint;
out vec4 o_color;
#ifdef IMAGES
uniform sampler2D s_canvasImage;
#endif
#ifdef GLYPHS
uniform sampler2D s_canvasGlyphs;
#endif

vec3 encode(vec3 light) {
	return mix(light * 12.92, 1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

vec3 decode(vec3 color) {
	return mix(color / 12.92, pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

// The part of a pixel that lies between the box's edge and a thickness inside it.
float coverage(vec2 halfSize, float radius, float thickness) {
	vec2 beyond = abs(v_uv) - halfSize + radius;
	bool inCorner = min(beyond.x, beyond.y) > 0.0;
	float outside = (inCorner ? length(beyond) : max(beyond.x, beyond.y)) - radius;
	vec2 normal = inCorner ? normalize(beyond) : beyond.x > beyond.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
	normal *= step(0.0, v_uv) * 2.0 - 1.0;
	float pixel = max(length(vec2(dot(normal, dFdx(v_uv)), dot(normal, dFdy(v_uv)))), 1e-20);
	return clamp(0.5 - outside / pixel, 0.0, 1.0) - clamp(0.5 - (outside + thickness) / pixel, 0.0, 1.0);
}

void main() {
	vec4 paint = vec4(1.0);
#ifdef BOXES
	float covered = coverage(v_paint.xy, v_paint.z, v_paint.w);
	if (v_paint.w >= 0.0) paint = vec4(covered);
#endif
#ifdef GLYPHS
	vec4 glyph = textureLod(s_canvasGlyphs, clamp(v_uv, vec2(v_paint.x, -1.0 - v_paint.y), v_paint.zw), 0.0);
	if (v_paint.y < 0.0) paint = glyph;
#endif
#ifdef IMAGES
	vec4 image = texture(s_canvasImage, clamp(v_uv, vec2(-1.0 - v_paint.x, v_paint.y), v_paint.zw));
#if defined(IMAGE_IS_LINEAR) && defined(IMAGE_IS_PREMULTIPLIED)
	image.rgb = encode(image.rgb / max(image.a, 1e-6)) * image.a;
#elif defined(IMAGE_IS_LINEAR)
	image.rgb = encode(image.rgb) * image.a;
#elif !defined(IMAGE_IS_PREMULTIPLIED)
	image.rgb *= image.a;
#endif
	if (v_paint.x < 0.0) paint = image;
#endif
	o_color = paint * clamp(v_color, 0.0, 1.0); // multisampling reaches past a quad's edge
#ifdef TARGET_IS_LINEAR
	o_color.rgb = decode(o_color.rgb / max(o_color.a, 1e-6)) * o_color.a;
#endif
}
