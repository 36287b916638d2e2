document.title = "PTX Playground";
