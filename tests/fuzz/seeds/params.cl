K
    // param gain 1 0 4
    // param lines add sliders
    // param bias -0.5 -1e1 +.5  // in levels
    /*
    // param old 1 0 2
    */
