// node bake.mjs FILE.glb collision|drawn STAGES
// STAGES is JSON: for each bake, the names of the locked doors that are open. Plain doors are always open.
// Prints, for each, the names of the markers that Recast's navmesh joins to the start.
import { NodeIO } from "@gltf-transform/core";
import { init, NavMeshQuery } from "recast-navigation";
import { generateTiledNavMesh } from "recast-navigation/generators";
import { Matrix4, Vector3 } from "three";

const [file, which, stages] = process.argv.slice(2);
const CELL = 0.1;
const LAYER = 0.05;
const PLAYER = {
  cs: CELL,
  ch: LAYER,
  tileSize: 96,
  // The generator drops what a tile has past 512 chunks of triangles, and a kit of tiles is dense.
  chunkyTriMeshTrisPerChunk: 2048,
  walkableRadius: Math.round(0.3 / CELL),
  walkableHeight: Math.round(1.75 / LAYER),
  walkableClimb: Math.round(0.45 / LAYER),
  walkableSlopeAngle: 50,
};
const NEARBY = { halfExtents: { x: 0.7, y: 0.7, z: 0.7 } };
const NO_LINK = 0xffffffff;

const silent = { debug() {}, info() {}, warn() {}, error() {} };
const nodes = (await new NodeIO().setLogger(silent).read(file)).getRoot().listNodes();
const kindOf = (node) => node.getExtras().kind;
const isDoor = (node) => /^door$|-lock$/.test(kindOf(node) ?? "");
const lineage = (node) => (node ? [node, ...lineage(node.getParentNode())] : []);

function isSolid(node, open) {
  const marker = lineage(node).find((one) => kindOf(one) && kindOf(one) !== "collision");
  if (marker && (!isDoor(marker) || kindOf(marker) === "door" || open.includes(marker.getName()))) return false;
  return (kindOf(node) === "collision") === (which === "collision");
}

function soup(open) {
  const solid = nodes.filter((one) => one.getMesh() && isSolid(one, open));
  const all = solid.flatMap((node) => node.getMesh().listPrimitives());
  const positions = new Float32Array(all.reduce((sum, one) => sum + 3 * one.getAttribute("POSITION").getCount(), 0));
  const indices = new Uint32Array(all.reduce((sum, one) => sum + one.getIndices().getCount(), 0));
  const point = new Vector3();
  let first = 0;
  let filled = 0;
  for (const node of solid) {
    const matrix = new Matrix4().fromArray(node.getWorldMatrix());
    const order = matrix.determinant() < 0 ? [2, 1, 0] : [0, 1, 2];
    for (const primitive of node.getMesh().listPrimitives()) {
      const points = primitive.getAttribute("POSITION").getArray();
      const corners = primitive.getIndices().getArray();
      for (let at = 0; at < points.length; at += 3) point.fromArray(points, at).applyMatrix4(matrix).toArray(positions, 3 * first + at);
      for (let at = 0; at < corners.length; at += 3) for (const corner of order) indices[filled++] = first + corners[at + corner];
      first += points.length / 3;
    }
  }
  return [positions, indices];
}

function reached(open) {
  const { navMesh, error } = generateTiledNavMesh(...soup(open), PLAYER);
  if (!navMesh) throw new Error(error);
  const query = new NavMeshQuery(navMesh);
  const polygonOf = (node) => {
    const [x, y, z] = node.getWorldTranslation();
    return query.findNearestPoly({ x, y, z }, NEARBY).nearestRef;
  };
  const found = new Set([polygonOf(nodes.find((node) => kindOf(node) === "start"))].filter(Boolean));
  for (const reference of found) {
    const { tile, poly } = navMesh.getTileAndPolyByRef(reference);
    for (let link = poly.firstLink() >>> 0; link !== NO_LINK; link = tile.links(link).next() >>> 0) {
      found.add(tile.links(link).ref());
    }
  }
  const names = nodes.filter((node) => kindOf(node) && !node.getMesh() && found.has(polygonOf(node)));
  query.destroy();
  navMesh.destroy();
  return names.map((node) => node.getName());
}

await init();
console.log(JSON.stringify(JSON.parse(stages).map(reached)));
