// node read_fbx.mjs FILE.fbx...: prints what three.js finds in each file, as JSON, in the file's own unit and axes.
import { readFileSync } from "node:fs";
import { Box3, Texture, TextureLoader, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

// There is no browser to decode a picture in.
globalThis.window = globalThis;
TextureLoader.prototype.load = () => new Texture();
console.warn = () => {};

function read(file) {
  const scene = new FBXLoader().parse(new Uint8Array(readFileSync(file)).buffer, "");
  // The loader turns a file that has Z up.
  const isZUp = Math.abs(scene.rotation.x + Math.PI / 2) < 1e-6;
  scene.rotation.x = 0;
  scene.updateMatrixWorld(true);
  const nodes = {};
  scene.traverse((node) => {
    const entry = { type: node.type, parent: node.parent?.name, position: node.getWorldPosition(new Vector3()).toArray() };
    if (node.isMesh) {
      const box = new Box3().setFromObject(node, true);
      const materials = [node.material].flat();
      entry.box = [box.min.toArray(), box.max.toArray()];
      entry.triangles = node.geometry.attributes.position.count / 3;
      entry.materials = materials.map((material) => material.name);
      entry.has_picture = materials.some((material) => material.map);
    }
    if (node !== scene) nodes[node.name] = entry;
  });
  return { centimetres_a_unit: scene.userData.unitScaleFactor, up: isZUp ? "z" : "y", nodes };
}

console.log(JSON.stringify(process.argv.slice(2).map(read)));
