// The whole C++ interface.
#pragma once

#include "bindings/cpp/default_pipeline.h"
#include "bindings/cpp/devices.h"
#include "bindings/cpp/pipeline.h"
#include "bindings/cpp/profile.h"
#include "bindings/cpp/sheet.h"
#include "bindings/cpp/verify.h"
#include "core/error.h"
#include "core/io/image_file.h"
#include "core/io/lut_file.h"
#include "core/scene/demo_scene.h"
#include "core/scene/test_chart.h"
#include "core/stages/all.h"
#include "core/threads.h"
