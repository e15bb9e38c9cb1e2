// Reads a material into a Surface. It follows model.glsl. Each map that the variant has is a
// macro, such as COLOR_UV, that stands for its coordinates.
in vec3 v_position;
in vec3 v_normal;
in vec4 v_color;
in float v_fade;
#ifdef TANGENTS
in vec4 v_tangent;
#endif
UV_VARYINGS

uniform sampler2D s_meshColor;
uniform sampler2D s_meshSpecular;
uniform sampler2D s_meshEmissive;
uniform sampler2D s_meshAlpha;
uniform sampler2D s_meshMetallic;
uniform sampler2D s_meshRoughness;
uniform sampler2D s_meshNormal;
uniform sampler2D s_meshOcclusion;

// What a surface function may change. Colours are linear.
struct Surface {
	vec3 position;
	vec3 normal;
	vec3 to_eye;
	vec2 uv;
	vec4 color;
	vec3 emissive;
	vec3 specular;
	float metallic;
	float roughness;
	float occlusion;
};

#ifdef NORMAL_UV
vec3 mapped_normal(vec3 normal, float side) {
#ifdef HEIGHTS
	vec2 texel = 1.0 / vec2(textureSize(s_meshNormal, 0));
	vec2 slope = vec2(texture(s_meshNormal, NORMAL_UV + vec2(texel.x, 0.0)).g, texture(s_meshNormal, NORMAL_UV - vec2(0.0, texel.y)).g)
		- texture(s_meshNormal, NORMAL_UV).g;
	vec3 bent = vec3(-2.0 * slope, 1.0);
#else
	vec3 bent = 2.0 * texture(s_meshNormal, NORMAL_UV).xyz - 1.0;
#endif
#ifdef TANGENTS
	vec3 right = direction(v_tangent.xyz);
	vec3 up = cross(normal, right) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
#else
	// The directions in which u rises and v falls, from how both change across the screen.
	vec3 across = dFdx(v_position), along = dFdy(v_position);
	vec2 uv_across = dFdx(NORMAL_UV), uv_along = dFdy(NORMAL_UV);
	float winding = sign(uv_across.x * uv_along.y - uv_across.y * uv_along.x);
	vec3 right = winding * direction(across * uv_along.y - along * uv_across.y);
	vec3 up = winding * direction(across * uv_along.x - along * uv_across.x);
#endif
	return side * direction(NORMAL_SCALE * (bent.x * right + bent.y * up) + bent.z * normal);
}
#endif

// Points and lines without normals get a zero one, and stay unlit. smooth_normal is before any map.
Surface read_surface(out vec3 smooth_normal) {
	Surface s = Surface(v_position, vec3(0.0), direction(-v_position), FIRST_UV, v_color, EMISSIVE, SPECULAR, METALLIC, ROUGHNESS, 1.0);
#ifndef STUDIO
	s.position += EYE;
	if (IS_ORTHOGRAPHIC) s.to_eye = BACKWARDS;
#endif

	// The side in view is lit, whichever way the normals point.
	vec3 facet = cross(direction(dFdx(v_position)), direction(dFdy(v_position)));
	bool has_facet = length(facet) > 0.001, has_normal = length(v_normal) > 0.001;
	vec3 front = has_facet ? normalize(faceforward(facet, facet, -s.to_eye)) : s.to_eye;
	float side = FRONT_SIGN != 0.0 ? (gl_FrontFacing ? FRONT_SIGN : -FRONT_SIGN) : dot(v_normal, front) < 0.0 ? -1.0 : 1.0;
	vec3 normal = has_normal ? normalize(v_normal) : has_facet ? side * front : vec3(0.0);
	s.normal = smooth_normal = side * normal;

#ifdef NORMAL_UV
	s.normal = mapped_normal(normal, side);
#endif
#ifdef COLOR_UV
	s.color *= texture(s_meshColor, COLOR_UV);
#endif
#if defined(GREY_ALPHA)
	s.color.a *= texture(s_meshAlpha, ALPHA_UV).g;
#elif defined(ALPHA_UV)
	s.color.a *= texture(s_meshAlpha, ALPHA_UV).a;
#endif
	s.color.a = mix(1.0, s.color.a, HAS_ALPHA);
#ifdef EMISSIVE_UV
	s.emissive *= texture(s_meshEmissive, EMISSIVE_UV).rgb;
#endif
#ifdef METALLIC_UV
	vec4 metallic = texture(s_meshMetallic, METALLIC_UV);
	s.metallic *= metallic.b;
#endif
#if defined(ROUGHNESS_WITH_METALLIC)
	s.roughness *= metallic.g;
#elif defined(ROUGHNESS_UV)
	s.roughness *= texture(s_meshRoughness, ROUGHNESS_UV).g;
#endif
#ifdef SPECULAR_UV
	vec4 specular = texture(s_meshSpecular, SPECULAR_UV);
	s.specular *= specular.rgb;
	s.roughness = mix(s.roughness, 1.0 - (1.0 - s.roughness) * specular.a, GLOSSY);
#endif
#ifdef OCCLUSION_UV
	s.occlusion = mix(1.0, texture(s_meshOcclusion, OCCLUSION_UV).r, OCCLUSION_STRENGTH);
#endif
	return s;
}
