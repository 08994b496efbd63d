"""Text FBX with pivots, curves and skins. Binary FBX is tested with what Blender writes."""
from harness import ProgramTest, main

# A floor of 10 x 4 m with its ends at x = 0 and 10, and a wall that is 4 m long and stands beside it, at z = 3 to 7.
YARD = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "",100
} }
Objects: {
Geometry: 1, "Geometry::", "Mesh" { Vertices: *12 { a: 0,0,-2,0,0,2,10,0,2,10,0,-2 }
PolygonVertexIndex: *4 { a: 0,1,2,-4 } }
Geometry: 2, "Geometry::", "Mesh" { Vertices: *12 { a: 5,0,3,5,0,7,5,4,7,5,4,3 }
PolygonVertexIndex: *4 { a: 0,1,2,-4 } }
Model: 11, "Model::Floor", "Mesh" { Version: 232
}
Model: 12, "Model::Wall", "Mesh" { Properties70: { P: "RotationPivot", "Vector3D", "Vector", "",5,0,PIVOT
} }
Model: 13, "Model::spawn", "Null" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",1,0,0
} }
Model: 14, "Model::goal", "Null" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",9,1,0
} }
OBJECTS
}
Connections: {
C: "OO",1,11
C: "OO",2,12
C: "OO",11,0
C: "OO",12,0
C: "OO",13,0
C: "OO",14,0
LINKS
}
"""
TURN = """AnimationCurveNode: 21, "AnimCurveNode::R", "" { Version: 1
}
AnimationCurve: 22, "AnimCurve::", "" { KeyTime: *2 { a: 0,1 }
KeyValueFloat: *2 { a: 0,%s } }""", 'C: "OP",21,12, "Lcl Rotation"\nC: "OP",22,21, "d|Y"'
SKIN = """Model: 31, "Model::Bone", "LimbNode" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",0,0,-5
} }
Deformer: 32, "Deformer::", "Skin" { Version: 101
}
Deformer: 33, "SubDeformer::", "Cluster" { Indexes: *4 { a: 0,1,2,%s }
Weights: *4 { a: 1,1,1,1 }
Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }""", """C: "OO",31,0
C: "OO",32,2
C: "OO",33,32
C: "OO",31,33"""


class Fbx(ProgramTest):
    def verdict(self, part, value, pivot=0):
        text = YARD.replace("OBJECTS", part[0] % value).replace("LINKS", part[1]).replace("PIVOT", str(pivot))
        return self.json_of("check", self.write("yard.fbx", text), "--only", "reach", "--set", "world.open_edges=true",
                            "--set", "body.player.jump_height=0", "--set", "body.player.air_acceleration=0")["verdict"]

    def test_a_curve_turns_a_model_about_its_pivot(self):
        for degrees, pivot, verdict in (180, 2.5, "inconclusive"), (0, 2.5, "pass"), (180, 7, "pass"):
            self.assertEqual(self.verdict(TURN, degrees, pivot), verdict, (degrees, pivot))

    def test_a_skin_follows_its_joint_unless_it_is_broken(self):
        self.verdict(SKIN, 3)
        self.assertEqual(self.json_of("inspect", "yard.fbx")["bounds"], [[0, 0, -2], [10, 4, 2]])
        self.assertEqual(self.verdict(SKIN, 99), "inconclusive")


if __name__ == "__main__":
    main()
