// From Shapelight. Triangles wind counter-clockwise from outside, +Y is up, and v runs upward.
// Draw the mesh with glDrawElements(GL_TRIANGLES, mesh.indices.size(), GL_UNSIGNED_INT, 0).
#include <array>
#include <cmath>
#include <vector>

struct Vertex {
    std::array<float, 3> position, normal;
    std::array<float, 2> uv;
};

struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<unsigned> indices;

    void addVertex(std::array<double, 3> p, std::array<double, 3> n, double u, double v) {
        double length = std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        vertices.push_back({{float(p[0]), float(p[1]), float(p[2])},
                            {float(n[0] / length), float(n[1] / length), float(n[2] / length)},
                            {float(u), float(v)}});
    }

    void addTriangle(unsigned a, unsigned b, unsigned c) { indices.insert(indices.end(), {a, b, c}); }
};

