// Phong and Blinn. `energy` is reach times cone, and `lit` is what no shadow takes.

uniform vec3 ambient;
uniform vec3 specular;
uniform float shininess;

float alignment_of(Point point, vec3 l) {
#ifdef BLINN
    return dot(point.n, unit(l + point.v));
#else
    return dot(point.v, reflect(-l, point.n));
#endif
}

float shine(float alignment) {
    // GLSL leaves pow(0, 0) undefined.
    return alignment > 0.0 ? pow(min(alignment, MAX_ALIGNMENT), shininess) : float(shininess == 0.0);
}

void add_light(inout Shares sum, int i, float energy, float lit, vec3 l, Point point) {
    float n_l = dot(point.n, l);
    float alignment = alignment_of(point, l);
    NOTE_OF_LIGHT(i, NOTE_ANGLES, vec4(n_l, alignment, shine(alignment), 0.0));
    NOTE_ARRIVING(energy * (lights[i].ambient + lit * max(n_l, 0.0) * lights[i].diffuse));
    vec3 direct = lights[i].diffuse * color * max(n_l, 0.0);
    sum.matte += energy * (kept_terms.x * lights[i].ambient * ambient + kept_terms.y * lit * direct);
#if defined(FLOOR)
    // The floor has no highlight, and counts here the light that shadows take from it.
    sum.gloss += energy * (1.0 - lit) * direct;
#elif defined(GLOSSY)
    sum.gloss += energy * lit * shine(alignment) * lights[i].specular * specular;
#endif
}

void add_environment(inout Shares sum, Point point) {
    sum.matte += kept_terms.y * color * irradiance(point.n);
#ifdef GLOSSY
    // The integral of `shine` over all directions, divided by pi as the diffuse share is.
    float lobe = min(4.0 * pow(roughness, 4.0), 2.0);
    sum.gloss += lobe * specular * reflection(point, roughness);
#endif
}
