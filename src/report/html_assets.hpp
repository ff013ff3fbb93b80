#pragma once

// Defined at build time by scripts/embed_page.py.
namespace firedamp::report::assets {

/// page/index.html with its styles and scripts.
extern const char* const kPage;

/// Scripts that each define one global, gzipped and in base 64.
extern const char* const kPlotly;
extern const char* const kDagre;

extern const char* const kPlotlyLicence;
extern const char* const kDagreLicence;

}  // namespace firedamp::report::assets
