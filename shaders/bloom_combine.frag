in vec2 v_uv;

uniform sampler2D s_image;
uniform sampler2D s_glow;

out vec4 o_color;

void main() {
	vec3 night = vec3(0.006, 0.005, 0.018) * (1.0 - distance(v_uv, vec2(0.5)));
	vec3 color = night + texture(s_image, v_uv).rgb + 1.1 * texture(s_glow, v_uv).rgb;
	o_color = vec4(pow(1.0 - exp(-color), vec3(1.0 / 2.2)), 1.0);
}
