// The terms of the metallic-roughness BRDF of glTF 2.0, appendix B:
//
//     specular = F * D * V
//     diffuse  = (1 - F_dielectric) * (1 - metallic) * base_color / pi
//
// The BRDF is multiplied by pi throughout, so neither D nor the Lambertian term divides by it.
// `alpha2` is alpha squared, where alpha is the roughness squared.

// The reflectance of a dielectric at normal incidence, for an index of refraction of 1.5.
const float DIELECTRIC_F0 = 0.04;

float pow5(float x) {
    return x * x * x * x * x;
}

// The GGX normal distribution, times pi.
// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces", after
// Trowbridge and Reitz 1975, "Average irregularity representation of a rough surface for ray reflection".
float D_GGX(vec3 n, vec3 h, float alpha2) {
    float n_dot_h = dot(n, h);
    // This is (n.h)^2 (alpha^2 - 1) + 1, in a form that 32-bit floats can hold at a small alpha.
    vec3 n_cross_h = cross(n, h);
    float denominator = max(dot(n_cross_h, n_cross_h) + alpha2 * n_dot_h * n_dot_h, alpha2);
    return float(n_dot_h > 0.0) * alpha2 / (denominator * denominator);
}

// The denominator of Smith's masking function for GGX: G1 = 2 |cosine| / this.
float smith_g1_denominator(float cosine, float alpha2) {
    return abs(cosine) + sqrt(alpha2 + (1.0 - alpha2) * cosine * cosine);
}

// The visibility term G / (4 |n.l| |n.v|), with G = G1(l) G1(v): the separable form.
// Smith 1967, "Geometrical shadowing of a random rough surface".
float V_Smith(float n_dot_l, float n_dot_v, float alpha2) {
    return 1.0 / (smith_g1_denominator(n_dot_l, alpha2) * smith_g1_denominator(n_dot_v, alpha2));
}

// The Fresnel reflectance, which rises from `f0` at normal incidence to `f90` at a grazing angle.
// Schlick 1994, "An Inexpensive BRDF Model for Physically-based Rendering".
vec3 F_Schlick(vec3 f0, vec3 f90, float cosine) {
    return mix(f0, f90, pow5(1.0 - cosine));
}

float F_Schlick(float f0, float f90, float cosine) {
    return mix(f0, f90, pow5(1.0 - cosine));
}

// The reflectance at normal incidence between two media.
vec3 f0_of_indices(vec3 inside, float outside) {
    vec3 ratio = (inside - outside) / (inside + outside);
    return ratio * ratio;
}

// The anisotropic GGX distribution, times pi. `h` is in the frame of the stretch, the direction across it
// and the normal, and `alphas` are along the first two.
// Burley 2012, "Physically-Based Shading at Disney".
float D_GGX_anisotropic(vec3 h, vec2 alphas) {
    vec3 stretched = vec3(h.xy / alphas, h.z);
    float denominator = max(dot(stretched, stretched), 1.0);
    return float(h.z > 0.0) / (alphas.x * alphas.y * denominator * denominator);
}

// Its height-correlated visibility term, which KHR_materials_anisotropy limits to 1.
// Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs".
float V_Smith_anisotropic(vec3 l, vec3 v, vec2 alphas) {
    vec3 stretch = vec3(alphas, 1.0);
    return 0.5 / max(abs(l.z) * length(stretch * v) + abs(v.z) * length(stretch * l), 0.5);
}

// The least roughness that the fit of `V_Charlie` was made for.
const float MIN_SHEEN_ROUGHNESS = 0.07;

// The distribution of a cloth's fibres, times pi.
// Conty Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
float D_Charlie(float n_dot_h, float alpha) {
    return (1.0 + 0.5 / alpha) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-20), 0.5 / alpha);
}

float charlie_fit(float x, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec4 abcd = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
    return abcd.x / (1.0 + abcd.y * pow(max(x, 1e-20), abcd.z)) + abcd.w * x + mix(-4.32054, -4.85967, smoothness);
}

float charlie_lambda(float cosine, float alpha) {
    float near_side = charlie_fit(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? near_side : 2.0 * charlie_fit(0.5, alpha) - near_side);
}

// The visibility term of the same paper.
float V_Charlie(float n_dot_l, float n_dot_v, float alpha) {
    float masking = 1.0 + charlie_lambda(n_dot_l, alpha) + charlie_lambda(n_dot_v, alpha);
    return 1.0 / max(masking * 4.0 * n_dot_l * n_dot_v, 1e-6);
}
