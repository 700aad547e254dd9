Mesh make$Name(double radius = $radius, double topRadius = $top_radius, double height = $height, unsigned segments = $segments, unsigned stacks = $stacks) {
    const double PI = std::acos(-1.0);
    auto angle = [&](unsigned column) { return 2 * PI * (double(column % segments) / segments - 0.5); };
    Mesh mesh;
    for (unsigned row = 0; row <= stacks; ++row) {
        double v = double(row) / stacks, distance = (1 - v) * radius + v * topRadius;
        // The last column lies on the first. It is there because it needs u = 1, and not 0.
        for (unsigned column = 0; column <= segments; ++column) {
            double x = std::sin(angle(column)), z = std::cos(angle(column));
            // The normal leans upward as much as the side leans inward.
            mesh.addVertex({distance * x, (v - 0.5) * height, distance * z}, {x, (radius - topRadius) / height, z}, double(column) / segments, v);
        }
    }
    for (unsigned row = 0; row < stacks; ++row) {
        for (unsigned column = 0; column < segments; ++column) {
            unsigned low = row * (segments + 1) + column, high = low + segments + 1;
            mesh.addTriangle(low, low + 1, high + 1);
            // At a tip, the second triangle has no area.
            if (row + 1 < stacks || topRadius > 0) mesh.addTriangle(low, high + 1, high);
        }
    }
    // A cap has another normal than the side, and so vertices of its own.
    for (double side : {-1.0, 1.0}) {
        double distance = side < 0 ? radius : topRadius;
        if (distance == 0) continue;
        unsigned centre = mesh.vertices.size();
        mesh.addVertex({0, side * height / 2, 0}, {0, side, 0}, 0.5, 0.5);
        for (unsigned column = 0; column < segments; ++column) {
            double x = std::sin(angle(column)), z = std::cos(angle(column));
            mesh.addVertex({distance * x, side * height / 2, distance * z}, {0, side, 0}, 0.5 + x / 2, 0.5 - side * z / 2);
            unsigned own = centre + 1 + column, next = centre + 1 + (column + 1) % segments;
            // The bottom is seen from below, so it winds the other way.
            mesh.addTriangle(centre, side > 0 ? own : next, side > 0 ? next : own);
        }
    }
    return mesh;
}
