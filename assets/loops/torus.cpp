Mesh makeTorus(double radius = $radius, double tube = $tube, unsigned segments = $segments, unsigned rings = $rings) {
    const double PI = std::acos(-1.0);
    Mesh mesh;
    // The last row and the last column lie on the first. They are there because they need 1 in their UVs, and not 0.
    for (unsigned row = 0; row <= rings; ++row) {
        double roundTube = 2 * PI * (double(row % rings) / rings - 0.5);
        double out = std::cos(roundTube), up = std::sin(roundTube);
        for (unsigned column = 0; column <= segments; ++column) {
            double roundAxis = 2 * PI * (double(column % segments) / segments - 0.5);
            double x = std::sin(roundAxis), z = std::cos(roundAxis), distance = radius + tube * out;
            mesh.addVertex({distance * x, tube * up, distance * z}, {out * x, up, out * z}, double(column) / segments, double(row) / rings);
        }
    }
    for (unsigned row = 0; row < rings; ++row) {
        for (unsigned column = 0; column < segments; ++column) {
            unsigned low = row * (segments + 1) + column, high = low + segments + 1;
            mesh.addTriangle(low, low + 1, high + 1);
            mesh.addTriangle(low, high + 1, high);
        }
    }
    return mesh;
}
