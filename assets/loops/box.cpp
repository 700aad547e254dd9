Mesh makeBox(std::array<double, 3> size = {$size}) {
    // For each face: its normal, and the directions of u and v. u × v is the normal.
    const std::array<double, 3> faces[6][3] = {
        {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
        {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    };
    Mesh mesh;
    // A corner has three normals, so each face has four vertices of its own.
    for (const auto &face : faces) {
        unsigned first = mesh.vertices.size();
        for (double v : {0.0, 1.0}) {
            for (double u : {0.0, 1.0}) {
                std::array<double, 3> position;
                for (int axis = 0; axis < 3; ++axis)
                    position[axis] = size[axis] * (0.5 * face[0][axis] + (u - 0.5) * face[1][axis] + (v - 0.5) * face[2][axis]);
                mesh.addVertex(position, face[0], u, v);
            }
        }
        mesh.addTriangle(first, first + 1, first + 3);
        mesh.addTriangle(first, first + 3, first + 2);
    }
    return mesh;
}
