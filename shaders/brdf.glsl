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

// The visibility term G / (4 |n.l| |n.v|), with G = G1(l) G1(v): the separable form that glTF uses.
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
