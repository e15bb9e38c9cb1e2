// One direction of a blur, of only the light above a threshold.
in vec2 v_uv;

uniform sampler2D s_image;
uniform vec3 u_blur; // the step between taps; the threshold

out vec4 o_color;

void main() {
	vec4 sum = vec4(0.0);
	for (float i = -14.0; i <= 14.0; i++) {
		vec3 light = max(texture(s_image, v_uv + i * u_blur.xy).rgb - u_blur.z, 0.0);
		sum += vec4(light, 1.0) * exp(-abs(i) / 3.0);
	}
	o_color = sum / sum.a;
}
