// Package drivertest is the suite of tests that every driver passes. A driver's own test calls [Run].
package drivertest

import (
	"testing"

	"github.com/luagfx/luagfx/gfx/driver"
)

// Run tests a driver, through a renderer. Each test has a new one from newDriver.
// Those that look at a picture are skipped if its capabilities say that it is blank.
func Run(t *testing.T, newDriver func() driver.Driver) {
	for _, test := range contract {
		t.Run(test.name, func(t *testing.T) { test.run(newScene(t, newDriver())) })
	}
	for _, test := range pictures {
		t.Run(test.name, func(t *testing.T) {
			s := newScene(t, newDriver())
			if s.Caps().Blank {
				t.Skip("the driver draws nothing")
			}
			test.run(s)
		})
	}
}

type test struct {
	name string
	run  func(*scene)
}

var contract = []test{
	{"CapsMeetTheMinimum", testCapsMeetTheMinimum},
	{"ResultsArriveInTheSecondFrame", testResultsArriveInTheSecondFrame},
	{"IDsMayBeUsedAgainForAnotherKind", testIDsMayBeUsedAgainForAnotherKind},
	{"BytesMayBeUnalignedAndBesidePointers", testBytesMayBeUnalignedAndBesidePointers},
	{"SteadyFramesAllocateNothing", testSteadyFramesAllocateNothing},
	{"EveryFormatDoesWhatItsCapsSay", testEveryFormatDoesWhatItsCapsSay},
}

var pictures = []test{
	{"VertexShadersSetPointSizeAndClipDistances", testVertexShadersSetPointSizeAndClipDistances},
	{"OutputsReachTheirTargetsAndNoOthers", testOutputsReachTheirTargetsAndNoOthers},
	{"IntegerUniformsTakeValues", testIntegerUniformsTakeValues},
	{"WhatNothingCanFeedIsRefused", testWhatNothingCanFeedIsRefused},
	{"MistakesInADrawWarnOnce", testMistakesInADrawWarnOnce},
	{"GLSLESKeepsItsExtensionsAndNames", testGLSLESKeepsItsExtensionsAndNames},
	{"MultisampledSRGBAveragesLight", testMultisampledSRGBAveragesLight},
	{"ViewsAndScissorsCountFromTheTopLeft", testViewsAndScissorsCountFromTheTopLeft},
	{"AViewWithNoRectangleCoversItsTarget", testAViewWithNoRectangleCoversItsTarget},
	{"Culling", testCulling},
	{"Depth", testDepth},
	{"BlendingAndWriteMask", testBlendingAndWriteMask},
	{"Stencil", testStencil},
	{"Primitives", testPrimitives},
	{"AttributeTypesAndStreams", testAttributeTypesAndStreams},
	{"RangesOfEveryKindOfBuffer", testRangesOfEveryKindOfBuffer},
	{"Instancing", testInstancing},
	{"UniformsOfEveryShape", testUniformsOfEveryShape},
	{"ShaderErrorsCarryTheLog", testShaderErrorsCarryTheLog},
	{"ErrorsNameTheIncludedFile", testErrorsNameTheIncludedFile},
	{"ReplacingIsWholeOrNotAtAll", testReplacingIsWholeOrNotAtAll},
	{"OcclusionQueries", testOcclusionQueries},
	{"RenderedTexturesHaveTheirBottomFirst", testRenderedTexturesHaveTheirBottomFirst},
	{"SeveralTargets", testSeveralTargets},
	{"DepthTextures", testDepthTextures},
	{"Multisampling", testMultisampling},
	{"LayersAndGeneratedMips", testLayersAndGeneratedMips},
	{"SRGB", testSRGB},
	{"ScreenshotsOfEachSurface", testScreenshotsOfEachSurface},
	{"DebugText", testDebugText},
	{"Timing", testTiming},
	{"ComputeWritesVerticesBeforeTheDraws", testComputeWritesVerticesBeforeTheDraws},
	{"Images", testImages},
	{"Indirect", testIndirect},
	{"SamplerFlags", testSamplerFlags},
	{"OldGLSLMayUseNamesThatWereReservedLater", testOldGLSLMayUseNamesThatWereReservedLater},
	{"SamplersOfTwoTypesMayNameOneStage", testSamplersOfTwoTypesMayNameOneStage},
	{"PixelFormats", testPixelFormats},
	{"CubesArraysVolumesAndMips", testCubesArraysVolumesAndMips},
	{"UpdateBlitAndReadBack", testUpdateBlitAndReadBack},
	{"CompressedFormatsThatTheDeviceLacksAreDecoded", testCompressedFormatsThatTheDeviceLacksAreDecoded},
	{"PNGWithMips", testPNGWithMips},
	{"CorpusTexturesReachTheDevice", testCorpusTexturesReachTheDevice},
}
