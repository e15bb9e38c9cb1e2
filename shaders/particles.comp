// Each star circles on an ellipse that is turned a little further than the one inside it.
// Where the ellipses crowd together, spiral arms appear.
layout(local_size_x = 64) in;

struct Star {
	vec4 place; // position and size
	vec4 color;
};

layout(std430, binding = 0) readonly buffer Orbits { vec4 orbits[]; }; // radius, phase, height, size
layout(std430, binding = 1) writeonly buffer Stars { Star stars[]; };

uniform float u_time;

void main() {
	vec4 orbit = orbits[gl_GlobalInvocationID.x];
	float radius = orbit.x;
	float phase = orbit.y + u_time / (0.8 + radius);
	float turn = 1.4 * radius + 0.2 * sin(97.0 * orbit.y); // a little disorder softens the arms

	vec2 place = radius * vec2(cos(phase), 0.7 * sin(phase));
	place = mat2(cos(turn), -sin(turn), sin(turn), cos(turn)) * place;

	vec3 color = mix(vec3(1.0, 0.55, 0.22), vec3(0.75, 0.25, 0.7), smoothstep(0.3, 1.8, radius));
	color = mix(color, vec3(0.2, 0.45, 1.0), smoothstep(1.5, 3.2, radius));
	if (orbit.w > 0.1) color *= 0.06 * (1.0 - smoothstep(1.5, 5.5, radius)); // the large ones are faint dust
	else color = 0.55 * color + 0.15;

	stars[gl_GlobalInvocationID.x] = Star(vec4(place.x, orbit.z, place.y, orbit.w), vec4(color, 1.0));
}
