Mesh makeSurface(unsigned segments = $segments, unsigned rings = $rings) {
    const double PI = std::acos(-1.0);
    $helpers
    // The point at a column and a row of the grid, which may be fractional.
    auto point = [&](double column, double row) {
        double s = column / segments, t = row / rings;
        double u = (1 - s) * $u_from + s * $u_to, v = (1 - t) * $v_from + t * $v_to;
        return std::array<double, 3>{
            $x,
            $y,
            $z,
        };
    };
    Mesh mesh;
    for (unsigned row = 0; row <= rings; ++row) {
        for (unsigned column = 0; column <= segments; ++column) {
            // The normal is the cross product of two short steps, taken just inside the grid, where there is no pole.
            double c = std::fmin(std::fmax(column, 0.001), segments - 0.001), r = std::fmin(std::fmax(row, 0.001), rings - 0.001);
            std::array<double, 3> a, b;
            for (int axis = 0; axis < 3; ++axis) {
                a[axis] = point(c + 0.0005, r)[axis] - point(c - 0.0005, r)[axis];
                b[axis] = point(c, r + 0.0005)[axis] - point(c, r - 0.0005)[axis];
            }
            $swap
            std::array<double, 3> normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
            $seams
            mesh.addVertex(point($column, $row), normal, $u_of_image, double(row) / rings);
        }
    }
    for (unsigned row = 0; row < rings; ++row) {
        for (unsigned column = 0; column < segments; ++column) {
            unsigned low = row * (segments + 1) + column, high = low + segments + 1;
            $triangles
        }
    }
    return mesh;
}
