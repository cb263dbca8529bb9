#pragma once

// Every kind of statistic.

#include "stages/focus.cuh"
#include "stages/measure.cuh"
#include "stages/profile.cuh"
#include "walk/counters.cuh"
