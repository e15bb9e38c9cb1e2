// What the stages of gfx/scene share. The painter puts each variant's #defines before it.
// Space is centred on the eye, so that floats keep their precision near the camera.

// Its elements are written by sceneUniforms in gfx/scene.
uniform vec4 u_meshScene[15];
#define EYE u_meshScene[0].xyz
#define IS_ORTHOGRAPHIC (u_meshScene[0].w > 0.0)
#define BACKWARDS u_meshScene[1].xyz
#define EXPOSURE u_meshScene[1].w
#define TO_SUN u_meshScene[2].xyz
#define SHADOW_TEXEL u_meshScene[2].w
#define SUN_COLOR u_meshScene[3].rgb
#define SHADOW_DISTANCE u_meshScene[3].w
#define FOG_COLOR u_meshScene[4].rgb
#define FOG_DENSITY u_meshScene[4].w
#define FIRST_LIGHT int(u_meshScene[5].x)
#define LIGHT_COUNT int(u_meshScene[5].y)
#define AMBIENT u_meshScene[5].z
#define TONE_MAPPING int(u_meshScene[5].w)
#define TO_CLIP mat4(u_meshScene[6], u_meshScene[7], u_meshScene[8], u_meshScene[9])
#define TO_SHADOW mat4(u_meshScene[10], u_meshScene[11], u_meshScene[12], u_meshScene[13])
// The offset and the scale from the shadow map's whole square to its sharp one, or zeros if it has none.
#define TO_SHARP u_meshScene[14].xyz

// Its elements are written by Painter.bind.
uniform vec4 u_meshDraw[7];
#define COLOR u_meshDraw[0]
#define EMISSIVE u_meshDraw[1].rgb
#define NORMAL_SCALE u_meshDraw[1].w
#define SPECULAR u_meshDraw[2].rgb
#define OCCLUSION_STRENGTH u_meshDraw[2].w
#define METALLIC u_meshDraw[3].x
#define ROUGHNESS u_meshDraw[3].y
#define GLOSSY u_meshDraw[3].z
#define IS_LIT (u_meshDraw[3].w > 0.0)
// Only alpha from the first up to below the second is drawn.
#define ALPHA_RANGE u_meshDraw[4].xy
#define BLENDS u_meshDraw[4].z
#define TARGET_IS_LINEAR (u_meshDraw[4].w > 0.0)
#define PACKED_NORMALS u_meshDraw[5].x
#define SRGB_VERTICES u_meshDraw[5].y
// 1 or -1 if the front is the side that OpenGL calls so, or the other; 0 if the file cannot be trusted.
#define FRONT_SIGN u_meshDraw[5].z
#define HAS_ALPHA u_meshDraw[5].w
#define FIRST_INSTANCE int(u_meshDraw[6].x)
#define VERTEX_TEXELS int(u_meshDraw[6].y)
#define INFLUENCE_TEXELS int(u_meshDraw[6].z)
#define TARGET_TEXELS int(u_meshDraw[6].w)

const float PI = 3.14159265;

// Reads a texture that is a list of numbers, 2048 texels to a row.
vec4 listed(sampler2D list, int i) {
	return texelFetch(list, ivec2(i & 2047, i >> 11), 0);
}

// Is normalize, for any length.
vec3 direction(vec3 v) {
	v /= max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
	return v * inversesqrt(max(dot(v, v), 1e-30));
}

// Where a direction lies in a panorama, whose middle is straight down the negative z axis.
vec2 panorama(vec3 d) {
	return vec2(0.5 + atan(d.x, 1e-20 - d.z) / (2.0 * PI), acos(clamp(d.y, -1.0, 1.0)) / PI);
}

// The PBR Neutral curve of Khronos: colours stay as they are up to a knee, and above it fade to white.
vec3 neutral(vec3 color) {
	float least = min(color.r, min(color.g, color.b));
	color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
	float peak = max(color.r, max(color.g, color.b));
	if (peak < 0.76) return color;
	float squeezed = 1.0 - 0.0576 / (peak - 0.52);
	return mix(vec3(squeezed), color * squeezed / peak, 1.0 / (1.0 + 0.15 * (peak - squeezed)));
}

// Narkowicz's fit of the ACES film curve.
vec3 filmic(vec3 color) {
	color *= 0.6;
	return color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
}

vec3 exposed(vec3 light) {
	light = clamp(light * EXPOSURE, 0.0, 65000.0);
	return TONE_MAPPING == 0 ? neutral(light) : TONE_MAPPING == 1 ? filmic(light) : light;
}

// Light is encoded once: here, or by the target.
vec3 encoded(vec3 color) {
	if (TARGET_IS_LINEAR) return color;
	color = clamp(color, 0.0, 1.0);
	return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}
