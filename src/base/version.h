#pragma once

#define SPECMUT_VERSION "0.1.0"
