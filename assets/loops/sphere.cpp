Mesh makeSphere(double radius = $radius, unsigned segments = $segments, unsigned rings = $rings) {
    const double PI = std::acos(-1.0);
    Mesh mesh;
    for (unsigned row = 0; row <= rings; ++row) {
        double latitude = PI * (double(row) / rings - 0.5);
        // Rounding would leave a tiny hole at each pole.
        double across = row == 0 || row == rings ? 0 : std::cos(latitude);
        // The last column lies on the first. It is there because it needs u = 1, and not 0.
        for (unsigned column = 0; column <= segments; ++column) {
            double longitude = 2 * PI * (double(column % segments) / segments - 0.5);
            double x = across * std::sin(longitude), y = std::sin(latitude), z = across * std::cos(longitude);
            mesh.addVertex({radius * x, radius * y, radius * z}, {x, y, z}, double(column) / segments, double(row) / rings);
        }
    }
    for (unsigned row = 0; row < rings; ++row) {
        for (unsigned column = 0; column < segments; ++column) {
            unsigned low = row * (segments + 1) + column, high = low + segments + 1;
            // At a pole, one of a cell's two triangles has no area.
            if (row > 0) mesh.addTriangle(low, low + 1, high + 1);
            if (row + 1 < rings) mesh.addTriangle(low, high + 1, high);
        }
    }
    return mesh;
}
