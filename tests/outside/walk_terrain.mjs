// node walk_terrain.mjs FILE.glb ROUTE.json
// ROUTE has `points` in glTF's axes, a `reach` in metres, a `cell` size, and the names of nodes to `skip`.
// Bakes Recast's navmesh from the solid triangles within reach of the points, and prints for each point
// whether it can be walked to from the first.
import { readFileSync } from "node:fs";
import { NodeIO } from "@gltf-transform/core";
import { init, NavMeshQuery } from "recast-navigation";
import { generateTiledNavMesh } from "recast-navigation/generators";
import { Matrix4, Vector3 } from "three";

const [file, routeFile] = process.argv.slice(2);
const { points, reach, cell, skip } = JSON.parse(readFileSync(routeFile, "utf8"));
const LAYER = 0.05;
const NEARBY = { halfExtents: { x: 1, y: 0.6, z: 1 } };
const NO_LINK = 0xffffffff;

const silent = { debug() {}, info() {}, warn() {}, error() {} };
const nodes = (await new NodeIO().setLogger(silent).read(file)).getRoot().listNodes();
const isSolid = (node) => !node || (node.getExtras().solid !== false && isSolid(node.getParentNode()));

const squareOf = (x, z) => `${Math.floor(x / reach)} ${Math.floor(z / reach)}`;
const steps = [-reach, 0, reach];
const wanted = new Set(points.flatMap(([x, , z]) => steps.flatMap((a) => steps.map((b) => squareOf(x + a, z + b)))));

const positions = [];
for (const node of nodes.filter((one) => one.getMesh() && isSolid(one) && !skip.includes(one.getName()))) {
  const matrix = new Matrix4().fromArray(node.getWorldMatrix());
  const order = matrix.determinant() < 0 ? [2, 1, 0] : [0, 1, 2];
  for (const primitive of node.getMesh().listPrimitives()) {
    const vertices = primitive.getAttribute("POSITION").getArray();
    const corners = primitive.getIndices().getArray();
    for (let at = 0; at < corners.length; at += 3) {
      const triangle = order.map((one) => new Vector3().fromArray(vertices, 3 * corners[at + one]).applyMatrix4(matrix));
      if (triangle.some(({ x, z }) => wanted.has(squareOf(x, z)))) triangle.forEach((one) => positions.push(...one));
    }
  }
}

await init();
const { navMesh, error } = generateTiledNavMesh(
  Float32Array.from(positions),
  Uint32Array.from({ length: positions.length / 3 }, (_, index) => index),
  {
    cs: cell,
    ch: LAYER,
    tileSize: 128,
    chunkyTriMeshTrisPerChunk: 2048,
    walkableRadius: Math.round(0.3 / cell),
    walkableHeight: Math.round(1.75 / LAYER),
    walkableClimb: Math.round(0.45 / LAYER),
    walkableSlopeAngle: 50,
  },
);
if (!navMesh) throw new Error(error);
const query = new NavMeshQuery(navMesh);
const polygons = points.map(([x, y, z]) => {
  const { nearestRef, nearestPoint } = query.findNearestPoly({ x, y, z }, NEARBY);
  return Math.abs(nearestPoint.y - y) < NEARBY.halfExtents.y ? nearestRef : 0;
});
const found = new Set(polygons.slice(0, 1).filter(Boolean));
for (const reference of found) {
  const { tile, poly } = navMesh.getTileAndPolyByRef(reference);
  for (let link = poly.firstLink() >>> 0; link !== NO_LINK; link = tile.links(link).next() >>> 0) {
    found.add(tile.links(link).ref());
  }
}
console.log(JSON.stringify(polygons.map((one) => found.has(one))));
