// Save this once, as Assets/Editor/LevelsmithImport.cs. Unity then makes colliders of a level's collision on import.
// It follows Unity's documentation, and has not been run in Unity.
using System;
using UnityEditor;
using UnityEngine;

public class LevelsmithImport : AssetPostprocessor
{
    void OnPostprocessGameObjectWithUserProperties(GameObject node, string[] names, object[] values)
    {
        int place = Array.IndexOf(names, "kind");
        string kind = place < 0 ? null : values[place] as string;
        MeshFilter filter = node.GetComponent<MeshFilter>();
        if (filter == null || (kind != "collision" && kind != "navmesh"))
            return;

        node.GetComponent<MeshRenderer>().enabled = false;
        if (kind == "collision")
            node.AddComponent<MeshCollider>().sharedMesh = filter.sharedMesh;
    }
}
