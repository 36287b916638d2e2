package hlsl

import (
	"fmt"
	"regexp"
)

// absent holds the names that are part of HLSL and not of the prelude, each kind with the reason.
var absent = []struct {
	names  *regexp.Regexp
	reason string
}{
	{named(`determinant|transpose|matrix|row_major|column_major|(?:u?int|float)\d\d_t[1-4]x[1-4]`),
		"it is for matrices; use a vector for each row"},
	{named(`dd[xy](?:_coarse|_fine)?|fwidth|clip|discard|EvaluateAttribute\w+|GetAttributeAtVertex|GetRenderTargetSample\w+|IsHelperLane`),
		"only a pixel shader has it"},
	{named(`Wave(?:Active|Prefix|MultiPrefix|Read|Get|Is|Match)\w*|Quad(?:Read\w+|Any|All)`),
		"it works across the lanes of a shader; in CUDA, use __shfl_sync, __ballot_sync and the like"},
	{named(`Interlocked[A-Z]\w+|(?:All|Device|Group)MemoryBarrier(?:WithGroupSync)?|Barrier`),
		"it is for memory that a shader's threads share; in CUDA, use atomicAdd, __syncthreads and the like"},
	{named(`tex(?:[123]D|CUBE)(?:bias|grad|lod|proj)?|sampler(?:[123]D|CUBE)?|NonUniformResourceIndex|CheckAccessFullyMapped|` +
		`(?:Resource|Sampler)DescriptorHeap|uniform|[su]norm`), "it is for resources; pass the data as parameters"},
	{named(`Process\w+TessFactors\w*|SetMeshOutputCounts|DispatchMesh|(?:Input|Output)Patch|(?:Point|Line|Triangle)Stream|` +
		`nointerpolation|noperspective|centroid|TraceRay|ReportHit|CallShader|IgnoreHit|AcceptHitAndEndSearch|HitKind|` +
		`DispatchRays(?:Index|Dimensions)|(?:World|Object)Ray(?:Origin|Direction)|Ray(?:TMin|TCurrent|Flags|Desc|Query)|` +
		`(?:Instance|Geometry|Primitive)Index|InstanceID|(?:ObjectToWorld|WorldToObject)(?:3x4|4x3)?`),
		"it is for a shader stage; write a plain function"},
	{named(`printf|errorf|abort`), "it is for Direct3D's debugger; return the value, or write it to an out parameter"},
	{named(`min(?:1[06]float|1[26]int|16uint)[1-4]?`), "its precision is left to the GPU; use half, int16_t or uint16_t"},
	{named(`noise|msad4|D3DCOLORtoUBYTE4|AddUint64|pack_(?:clamp_)?[su]8|unpack_[su]8[su](?:16|32)|u?int8_t4_packed`),
		"write it out with other operations"},
}

func named(choices string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + choices + `)$`) }

// Absent is the error for an unknown name that HLSL does have, or else "".
func Absent(name string) string {
	for _, kind := range absent {
		if kind.names.MatchString(name) {
			return fmt.Sprintf("HLSL's %s is not supported: %s", name, kind.reason)
		}
	}
	return ""
}
