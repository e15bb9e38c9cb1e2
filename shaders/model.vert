// Morphs, skins and places a vertex. It follows model.glsl.
in vec3 a_position;
out vec3 v_position;
out vec3 v_normal;
out vec4 v_color;
// The alpha of the tint, which counts even where the material ignores its own.
out float v_fade;
#ifdef NORMALS
in vec3 a_normal;
#endif
#ifdef TANGENTS
in vec4 a_tangent;
out vec4 v_tangent;
#endif
#ifdef COLORS
in vec4 a_color0;
#endif
UV_INPUTS

#ifdef STUDIO
uniform mat4 u_modelView;
uniform mat4 u_modelViewProj;
#else
// This draw's instances, joints, morph weights and lights.
uniform sampler2D s_meshSheet;
// Each vertex's influences, then its morph targets.
uniform sampler2D s_meshShape;

// An affine matrix, whose rows are the columns here.
mat3x4 rows_at(int i) {
	return mat3x4(listed(s_meshSheet, i), listed(s_meshSheet, i + 1), listed(s_meshSheet, i + 2));
}
#endif

void main() {
	vec3 position = a_position;
	vec3 normal = vec3(0.0);
#ifdef NORMALS
	normal = mix(a_normal, 2.0 * a_normal - 1.0, PACKED_NORMALS);
#endif
	v_color = COLOR;
	v_fade = 1.0;

#ifdef STUDIO
	mat3 turn = mat3(u_modelView);
	v_position = (u_modelView * vec4(position, 1.0)).xyz;
	gl_Position = u_modelViewProj * vec4(position, 1.0);
#else
	int record = int(listed(s_meshSheet, FIRST_INSTANCE + (gl_InstanceID >> 2))[gl_InstanceID & 3]);
	mat3x4 place = rows_at(record);
	mat3 turn = transpose(mat3(place));
	vec4 tint = listed(s_meshSheet, record + 3);
	v_color.rgb *= tint.rgb;
	v_fade = tint.a;
	// The first joint, the first morph weight, and the number of those.
	ivec3 pose = ivec3(listed(s_meshSheet, record + 4).xyz);
	int shape = gl_VertexID * VERTEX_TEXELS;
#ifdef MORPHS
	for (int i = 0; i < pose.z; i++) {
		vec4 morph = listed(s_meshSheet, pose.y + i);
		int target = shape + INFLUENCE_TEXELS + int(morph.x) * TARGET_TEXELS;
		position += morph.y * listed(s_meshShape, target).xyz;
		if (TARGET_TEXELS > 1) normal += morph.y * listed(s_meshShape, target + 1).xyz;
	}
#endif
#ifdef SKIN
	mat3x4 skin = mat3x4(0.0);
	for (int i = 0; i < INFLUENCE_TEXELS; i++) {
		vec4 two = listed(s_meshShape, shape + i);
		if (two.y == 0.0) break;
		skin += two.y * rows_at(pose.x + 3 * int(two.x)) + two.w * rows_at(pose.x + 3 * int(two.z));
	}
	position = vec4(position, 1.0) * skin;
	turn *= transpose(mat3(skin));
#endif
	v_position = vec4(position, 1.0) * place;
#ifdef SHADOW
	gl_Position = TO_SHADOW * vec4(v_position, 1.0);
#else
	gl_Position = TO_CLIP * vec4(v_position, 1.0);
#endif
#endif

	// Cofactors turn normals rightly under any scale.
	vec3 sizes = abs(turn[0]) + abs(turn[1]) + abs(turn[2]);
	turn /= max(sizes.x + sizes.y + sizes.z, 1e-30);
	mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
	float hand = dot(turn[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
	v_normal = hand * direction(cofactors * normal);
#ifdef TANGENTS
	vec4 tangent = mix(a_tangent, 2.0 * a_tangent - 1.0, PACKED_NORMALS);
	v_tangent = vec4(direction(turn * tangent.xyz), hand * tangent.w);
#endif
#ifdef COLORS
	vec3 given = a_color0.rgb;
	vec3 decoded = mix(given / 12.92, pow((max(given, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, given));
	v_color *= vec4(mix(given, decoded, SRGB_VERTICES), a_color0.a);
#endif
	PASS_UVS
}
