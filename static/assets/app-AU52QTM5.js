document.title="PTX Playground";
