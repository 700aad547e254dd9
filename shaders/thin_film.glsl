// The Fresnel reflectance of a thin film, in the approximation that KHR_materials_iridescence gives.
// Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence".

// The colour of one order of interference: the Fourier transform of the CIE matching functions, fitted
// by four Gaussians, at an optical path difference in nanometres. The fourth is X's second peak.
vec3 interference_color(float path_difference, vec3 phase) {
    const vec4 HEIGHTS = vec4(5.4856, 4.4201, 5.2481, 0.97470) / 1.0685e6;
    const vec4 CENTRES = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 VARIANCES = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 SRGB_FROM_XYZ = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    float frequency = radians(360.0) * 1e-9 * path_difference;
    vec4 peaks = HEIGHTS * sqrt(radians(360.0) * VARIANCES) * exp(-frequency * frequency * VARIANCES);
    peaks *= cos(CENTRES * frequency + phase.xyzx);
    return SRGB_FROM_XYZ * vec3(peaks.x + peaks.w, peaks.yz);
}

// For a film in air, on a base that reflects `base_f0` without it. The film's index is at least 1.
vec3 F_thin_film(vec3 base_f0, float film_ior, float nanometres, float cosine) {
    float inner_cosine = sqrt(1.0 - (1.0 - cosine * cosine) / (film_ior * film_ior));
    vec3 root_f0 = sqrt(min(base_f0 + 1e-4, 0.9999));
    vec3 base_ior = (1.0 + root_f0) / (1.0 - root_f0);
    float upper = F_Schlick(f0_of_indices(vec3(film_ior), 1.0).x, 1.0, cosine);
    vec3 lower = F_Schlick(f0_of_indices(base_ior, film_ior), vec3(1.0), inner_cosine);

    // Light that is reflected by a denser medium turns its phase by half a wave.
    vec3 phase = radians(180.0) * (1.0 + vec3(lessThan(base_ior, vec3(film_ior))));
    float path_difference = 2.0 * film_ior * nanometres * inner_cosine;
    vec3 round_trip = clamp(upper * lower, 1e-5, 0.9999);
    vec3 from_inside = (1.0 - upper) * (1.0 - upper) * lower / (1.0 - round_trip);
    vec3 orders = sqrt(round_trip) * interference_color(path_difference, phase)
        + round_trip * interference_color(2.0 * path_difference, 2.0 * phase);
    return clamp(upper + from_inside + 2.0 * (from_inside - 1.0 + upper) * orders, 0.0, 1.0);
}
