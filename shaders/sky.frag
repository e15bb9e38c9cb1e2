// Shows the environment. It follows model.glsl.
in vec3 v_direction;
uniform sampler2D s_meshEnvironment;
out vec4 o_color;

void main() {
	o_color = vec4(encoded(exposed(AMBIENT * textureLod(s_meshEnvironment, panorama(direction(v_direction)), 0.0).rgb)), 1.0);
}
