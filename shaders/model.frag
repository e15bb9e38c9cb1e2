// Shades a fragment. It follows model_surface.glsl and, but for a shadow, one of the two ways to light.
#ifdef SURFACE_FUNCTION
void surface(inout Surface s);
#endif
#ifndef SHADOW
out vec4 o_color;
#endif

void main() {
	vec3 smooth_normal;
	Surface s = read_surface(smooth_normal);
#ifdef SURFACE_FUNCTION
	surface(s);
	s.normal = direction(s.normal);
#endif
#ifdef CUTS
	if (s.color.a < ALPHA_RANGE.x || s.color.a >= ALPHA_RANGE.y) discard;
#endif
#ifndef SHADOW
	vec3 color = IS_LIT && s.normal != vec3(0.0) ? lit(s, smooth_normal) : s.color.rgb;
#ifndef STUDIO
	// Fog comes after tone mapping, so that it meets a background of its own colour.
	color = mix(FOG_COLOR, color, exp(-FOG_DENSITY * length(v_position)));
#endif
	// What a mask leaves is whole.
	o_color = vec4(encoded(color), mix(1.0, v_fade * (ALPHA_RANGE.x > 0.0 ? 1.0 : s.color.a), BLENDS));
#endif
}
