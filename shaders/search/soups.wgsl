// Runs the small soups of a search from their seeds to their census.
//
// Thousands of soups run at once, each in a place of its own. A soup's cells are in tiles of 24×24 from a common
// pool. The host dispatches rounds, and a round is these kernels:
//
//     plan_pass     for each place, lists the tiles that are awake     \ fifteen
//     step_tiles    for each listed tile, steps four generations       / times
//     spot_ships    for each listed tile, looks for a lone spaceship
//     review        for each place, lets spaceships take off, and judges whether the soup has ended
//     take_census   for each soup that has ended, counts its objects or hands its cells back
//     start_soups   for each vacant place, makes the next soup
//
// Stepping is exact, so a soup may be handed back at any time. The host then goes on from there. That happens
// whenever anything is new, in doubt, or too large.
//
// Only one thread of a dispatch changes any one tile or place, unless it does so atomically.

// import search/passes
// import search/review
// import search/census
// import search/start
